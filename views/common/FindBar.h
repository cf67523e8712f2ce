// Gives a view a search field, with the same keys everywhere.
#pragma once

#include <QLabel>
#include <QLineEdit>
#include <functional>

namespace lowerscope {

/// A search field for the view above it. It is hidden until it is opened.
class FindBar : public QWidget {
  Q_OBJECT
public:
  struct Result {
    int position = 0, count = 0; ///< The match that is now shown, from 1, and how many there are.
  };
  /// `direction` is 0 while the user types: a match at the current place stays.
  using Search = std::function<Result(const QString &text, int direction)>;

  FindBar(const QString &name, QWidget *view, Search search);

  void open();
  void step(int direction);

protected:
  void keyPressEvent(QKeyEvent *event) override;

private:
  void dismiss();

  QWidget *view;
  Search search;
  QLineEdit *field;
  QLabel *tally;
};

/// A view that a find bar can search.
class Searchable {
public:
  virtual ~Searchable() = default;
  virtual FindBar::Result find(const QString &text, int direction) = 0;
};

} // namespace lowerscope
