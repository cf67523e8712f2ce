// Turns the docs of ops and passes into rich text and tooltips.
#pragma once

#include "core/docs/Reference.h"
#include "core/ir/Snapshot.h"

#include <QString>
#include <QWidget>

namespace lowerscope {

QString docMarkup(const Doc &doc);

/// For a tooltip: all but the end of a long description.
QString docTip(const Doc &doc);

/// Shows the op's docs at a point of the screen, or else hides the last tooltip.
void showOpTip(const DocIndex &book, std::string_view op, QPoint globalPoint, QWidget &widget,
               const QString &aliases = {});
/// The definitions of the aliases in an op's own lines, under a heading. Empty where it has none.
QString aliasesOf(const Snapshot &snapshot, OpId op);

/// Paragraphs, lists and code of Markdown. All else in it stays text.
QString proseMarkup(std::string_view markdown);

} // namespace lowerscope
