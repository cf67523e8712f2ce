// Has the frame and the labels that all views share. A label made here shows its text as plain text.
#pragma once

#include <QBoxLayout>
#include <QDialog>
#include <QFrame>
#include <QLabel>
#include <QToolButton>

class QTreeView;

namespace lowerscope {

/// A card with a header row, in which every view sits.
class Panel : public QFrame {
public:
  explicit Panel(const QString &titleText);

  /// With these buttons at its end. The panel goes on filling it.
  QWidget *takeHeader(std::initializer_list<QWidget *> buttons);
  /// A tab may say it already.
  void showTitle(bool isShown) { title->setVisible(isShown && !title->text().isEmpty()); }

protected:
  QLabel *title;
  QHBoxLayout *header;
  QVBoxLayout *body;
};

/// A label that never reads its text as markup, since that often comes from the user's IR.
QLabel *plainLabel(const QString &text = {}, bool muted = false);

/// The same, which gives up width when there is little and then ends in an ellipsis.
class ElidedLabel : public QLabel {
public:
  explicit ElidedLabel(bool muted = true);
  QSize minimumSizeHint() const override { return {0, QLabel::minimumSizeHint().height()}; }

protected:
  /// Gives the whole text as a tooltip.
  bool event(QEvent *event) override;
  void paintEvent(QPaintEvent *) override;

private:
  bool muted;
};

/// Cancel, and the button that accepts the dialog.
QWidget *dialogButtons(QDialog &dialog, const QString &acceptText);

QToolButton *smallButton(const QString &text, const QString &tip);
/// Fills `holder` with a button for each direction, -1 and 1.
void addArrows(QWidget &holder, const QString &backTip, const QString &forwardTip,
               const std::function<void(int)> &move);

/// Text for a tooltip, which Qt would otherwise read as markup if it looked like that.
QString plainTip(const QString &text);

/// Makes it a plain list with columns.
void styleAsList(QTreeView &tree, const QString &accessibleName);

/// Text for a menu or a button, where `&` would mark a key and a tab would start a second column.
QString menuText(QString text);

/// Whether each word of `words` is somewhere in `text`, in any case.
bool hasAllWords(const QString &text, const QString &words);

/// Lets the up, down and page keys move through a list while a field that filters it has the focus.
void steerFrom(QWidget &field, QWidget &list);

} // namespace lowerscope
