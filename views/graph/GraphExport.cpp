#include "views/graph/GraphExport.h"

#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/analysis/Graphviz.h"
#include "views/graph/GraphPainter.h"

#include <QBuffer>
#include <QImage>
#include <QSvgGenerator>

namespace lowerscope {
namespace {

constexpr double longestSide = 30000, mostPixels = 80e6;

QSizeF stackedSize(const std::vector<GraphSlice> &slices) {
  QSizeF size(0, 0);
  for (const GraphSlice &slice : slices)
    size = {std::max(size.width(), slice.width), size.height() + slice.height};
  return size;
}

/// The largest scale at which a PNG of this size can be made and opened.
double pngScale(QSizeF size) {
  return std::min({2.0, longestSide / std::max(size.width(), size.height()),
                   std::sqrt(mostPixels / size.width() / size.height())});
}

void paintStacked(QPaintDevice &device, const std::vector<GraphSlice> &slices, double scale,
                  const Theme &colours) {
  QPainter painter(&device);
  painter.scale(scale, scale);
  QSizeF size = stackedSize(slices);
  painter.fillRect(QRectF({}, size + QSizeF(1, 1)), colours.panel);
  for (const GraphSlice &slice : slices) {
    painter.save();
    painter.translate((size.width() - slice.width) / 2, 0);
    paintSlice(painter, slice, QRectF(0, 0, slice.width, slice.height), colours);
    painter.restore();
    painter.translate(0, slice.height);
  }
}

} // namespace

void markFinding(GraphOptions &options, const Finding *finding, const StepDiff &diff) {
  bool applies = finding && finding->step == diff.to && finding->op != none &&
                 (finding->severity == Severity::Error || finding->cause);
  options.failing = applies ? OpRef{diff.to, finding->op} : OpRef();
  options.faultyOperands = applies ? finding->explanation.operands : std::vector<int>();
}

std::string graphForPage(const Analysis &analysis, const Report &report, int step,
                         const std::stop_token &stop) {
  StepDiffPtr diff = analysis.diff(step, stop);
  auto finding = std::ranges::find(report.findings, step, &Finding::step);
  PictureRequest request;
  markFinding(request.options, finding == report.findings.end() ? nullptr : &*finding, *diff);
  request.options.function = chooseFunction(*diff, request.options.failing);
  Graph graph = buildGraph(*diff, request.options);
  std::vector<Span> parts = cutIntoSlices(graph);
  if (parts.empty())
    return {};
  request.part = partWith(parts, focusOf(graph, request.options.failing));
  return exportPicture(*diff, request, stop).bytes;
}

ExportedPicture exportPicture(const StepDiff &diff, const PictureRequest &request,
                              const std::stop_token &stop) {
  Graph graph = buildGraph(diff, request.options);
  std::vector<Span> parts = cutIntoSlices(graph);
  if (parts.empty())
    throw UserError("The graph is empty, so there is no picture. Choose another step, function or mode.");
  if (request.part && (*request.part < 0 || *request.part >= parts.size()))
    throw UserError(concat("There is no part ", *request.part + 1, ". The graph has ",
                           counted(parts.size(), "part"), '.'));

  ExportedPicture result{.parts = int(parts.size())};
  std::vector<GraphSlice> slices;
  auto add = [&](int part) {
    layOut(slices.emplace_back(sliceOf(graph, parts[part])), graphviz(stop));
    if (!slices.back().notice.empty())
      result.notice = slices.back().notice;
  };
  std::optional<int> only = request.part;
  for (int part = 0; !only && part < parts.size(); ++part) {
    add(part);
    if (request.format == PictureFormat::Png && parts.size() > 1 && pngScale(stackedSize(slices)) < 1)
      only = request.fallbackPart.value_or(partWith(parts, focusOf(graph, request.options.failing)));
  }
  if (only) {
    slices.clear();
    add(*only);
    result.part = *only + 1;
  }

  QBuffer buffer;
  QSizeF size = stackedSize(slices);
  if (request.format == PictureFormat::Svg) {
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setSize(size.toSize());
    svg.setViewBox(QRectF({}, size));
    svg.setResolution(96);
    svg.setTitle(QString("Step %1").arg(diff.to));
    svg.setDescription("Drawn by Lowerscope");
    paintStacked(svg, slices, 1, *request.colours);
  } else {
    QImage image((size * pngScale(size)).toSize(), QImage::Format_RGB32);
    paintStacked(image, slices, pngScale(size), *request.colours);
    image.save(&buffer, "PNG");
  }
  result.bytes = buffer.data().toStdString();
  return result;
}

} // namespace lowerscope
