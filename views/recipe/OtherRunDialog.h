// Asks for a second run to compare the open one with.
#pragma once

#include "core/trace/Recipe.h"

#include <QDialog>

class QComboBox;
class QLineEdit;

namespace lowerscope {

/// Asks for the run to compare the open one with. It starts as a copy of that.
class OtherRunDialog : public QDialog {
public:
  OtherRunDialog(QWidget &parent, const Recipe &first);

  /// Its input may be a recording, whose stages then do not count. Throws UserError.
  Recipe recipe() const;

private:
  Recipe first;
  QLineEdit *file, *pipeline;
  QComboBox *tool;
};

} // namespace lowerscope
