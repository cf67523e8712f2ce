#include "views/graph/GraphExport.h"

#include "core/graph/Focus.h"

#include "core/support/Error.h"
#include "core/support/Text.h"
#include "views/graph/GraphDot.h"
#include "views/graph/GraphPainter.h"

#include <QBuffer>
#include <QImage>
#include <QSvgGenerator>

namespace lowerscope {
namespace {

constexpr double longestSide = 30000, mostPixels = 80e6;

/// The largest scale at which a PNG of this size can be made and opened.
double pngScale(QSizeF size) {
  return std::min({2.0, longestSide / std::max(size.width(), size.height()),
                   std::sqrt(mostPixels / size.width() / size.height())});
}

void paintWhole(QPaintDevice &device, const GraphSlice &slice, double scale, const Theme &colours) {
  QPainter painter(&device);
  painter.scale(scale, scale);
  QRectF all(0, 0, slice.width + 1, slice.height + 1);
  painter.fillRect(all, colours.panel);
  paintSlice(painter, slice, all, colours);
}

std::string encode(const GraphSlice &slice, int step, const PictureRequest &request) {
  QBuffer buffer;
  QSizeF size(slice.width, slice.height);
  if (request.format == PictureFormat::Svg) {
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setSize(size.toSize());
    svg.setViewBox(QRectF({}, size));
    svg.setResolution(96);
    svg.setTitle(QString("Step %1").arg(step));
    svg.setDescription("Drawn by Lowerscope");
    paintWhole(svg, slice, 1, *request.colours);
  } else {
    QImage image((size * pngScale(size)).toSize(), QImage::Format_RGB32);
    paintWhole(image, slice, pngScale(size), *request.colours);
    image.save(&buffer, "PNG");
  }
  return buffer.data().toStdString();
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
  PictureRequest request{.options = groupedByModel({}, analysis)};
  markFinding(request.options, finding == report.findings.end() ? nullptr : &*finding, *diff);
  request.options.function = chooseFunction(*diff, request.options.failing, analysis.plainSnapshot(0).get());
  Graph graph = buildGraph(*diff, request.options);
  std::vector<Span> parts = cutIntoSlices(graph);
  if (parts.empty())
    return {};
  throwIfStopped(stop);
  GraphSlice slice = sliceOf(graph, parts[partWith(parts, focusOf(graph, request.options.failing))]);
  layOut(slice, request.layout, stop);
  return encode(slice, diff->to, request);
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
  if (request.format == PictureFormat::Dot) {
    // Other tools want every edge, and no stubs.
    result.part = request.part.value_or(-1) + 1;
    result.bytes = dotOfPicture(
        request.part ? sliceOf(graph, parts[*request.part])
                     : GraphSlice{.nodes = graph.nodes, .edges = graph.edges, .clusters = graph.clusters},
        diff.to, *request.colours);
    return result;
  }
  GraphSlice slice = request.part ? GraphSlice() : sliceOf(graph);
  result.notice = layOut(slice, request.layout, stop);
  throwIfStopped(stop);
  if (request.part || (request.format == PictureFormat::Png && parts.size() > 1 &&
                       pngScale({slice.width, slice.height}) < 1)) {
    int part = request.part.value_or(
        partWith(parts, focusOf(graph, request.around ? request.around : request.options.failing)));
    result.notice = layOut(slice = sliceOf(graph, parts[part]), request.layout, stop);
    result.part = part + 1;
  }

  result.bytes = encode(slice, diff.to, request);
  return result;
}

} // namespace lowerscope
