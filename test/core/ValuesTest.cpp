#include "core/execute/Shrink.h"
#include "core/values/Closeness.h"
#include "core/values/HeatMap.h"
#include "core/values/Npy.h"
#include "test/support/Support.h"

namespace lowerscope {
namespace {

/// As numpy.save writes it, but without the padding.
std::string npy(std::string_view descr, std::string_view order, std::string_view shape,
                std::string_view data) {
  std::string header =
      concat("{'descr': '", descr, "', 'fortran_order': ", order, ", 'shape': ", shape, ", }\n");
  return concat("\x93NUMPY\1", '\0', char(header.size()), '\0', header, data);
}

std::string mismatchOf(std::string_view expected, std::string_view actual, Tolerance tolerance = {}) {
  std::optional<Mismatch> found = findMismatch("", Array::parse(expected), Array::parse(actual), tolerance);
  return !found               ? "close"
         : found->isOfShape() ? "shape"
                              : concat(found->count, " from ", found->first, ", worst ", found->worst);
}

TEST(Npy, ReadsEachOrderEndiannessAndElementType) {
  using namespace std::string_view_literals;
  EXPECT_EQ(readNpy(npy("|u1", "True", "(2, 3)", "\1\4\2\5\3\6"), "").text(), "2x3xui8=1 2 3 4 5 6");
  EXPECT_EQ(readNpy(npy(">i2", "False", "(2,)", "\1\0\xff\xfe"sv), "").text(), "2xi16=256 -2");
  EXPECT_EQ(readNpy(npy("<f2", "False", "()", "\0\x3e"sv), "").text(), "f16=1.5");
  EXPECT_EQ(readNpy(npy("<V2", "False", "(1,)", "\xc0\xbf"), "").text(), "1xbf16=-1.5");
  EXPECT_EQ(readNpy(npy("|b1", "False", "(2,)", "\1\0"sv), "").text(), "2xi1=1 0");
  EXPECT_EQ(readNpy(npy(">c8", "False", "(1,)", "\x3f\x80\0\0\x40\0\0\0"sv), "").text(),
            "1xcomplex<f32>=1,2");
  EXPECT_EQ(readNpy(npy("<f8", "True", "(0, 3)", ""), "").text(), "0x3xf64=");
}

TEST(Npy, SaysWhatIsWrongWithAFile) {
  EXPECT_THAT(errorOf([] { readNpy("1 2 3", "a.txt"); }), HasSubstr("'a.txt' is not a .npy file"));
  EXPECT_THAT(errorOf([] { readNpy("PK\3\4", "a.npz"); }), HasSubstr("is an archive"));
  EXPECT_THAT(errorOf([] { readNpy(npy("<U3", "False", "(1,)", "abc"), "a"); }), HasSubstr("'<U3'"));
  EXPECT_THAT(errorOf([] { readNpy(npy("<f4", "False", "(4000000000, 4000000000)", "abc"), "a"); }),
              HasSubstr("cut short"));
}

TEST(Array, SurvivesBothFormsInEveryElementType) {
  uint64_t seed = 0;
  for (const char *name : {"i1", "i8", "i16", "i32", "i64", "ui8", "ui16", "ui32", "ui64", "f16", "bf16",
                           "f32", "f64", "complex<f32>", "complex<f64>"})
    for (const Shape &shape : {Shape{}, Shape{5}, Shape{2, 0}, Shape{2, 3, 2}}) {
      Array array = Array::random(elementTypeNamed(name).value_or(ElementType()), shape, ++seed);
      EXPECT_EQ(readNpy(writeNpy(array), "").text(), array.text());
      EXPECT_EQ(Array::parse(array.text()).bytes, array.bytes) << array.text();
    }
  std::string extremes = "2xi64=-9223372036854775808 9223372036854775807";
  EXPECT_EQ(Array::parse(extremes).text(), extremes);
  EXPECT_THAT(errorOf([] { Array::parse("2xi8=1 300"); }), HasSubstr("Element 1"));
  EXPECT_THAT(errorOf([] { Array::parse("3xf32=1 2"); }), HasSubstr("is not an array"));
}

TEST(Closeness, FollowsAllclose) {
  EXPECT_EQ(mismatchOf("2xf32=100 0", "2xf32=101 0.5", {0.01, 0.5}), "close");
  // The relative part is of the expected value, not of the actual one.
  EXPECT_EQ(mismatchOf("1xf64=100", "1xf64=50", {0.5, 0}), "close");
  EXPECT_EQ(mismatchOf("1xf64=50", "1xf64=100", {0.5, 0}), "1 from 0, worst 0");
  EXPECT_EQ(mismatchOf("4xf32=1 2 3 4", "4xf32=1 2.1 9 4"), "2 from 1, worst 2");
  EXPECT_EQ(mismatchOf("3xf32=nan inf 1", "3xf32=nan inf 1.00001"), "close");
  EXPECT_EQ(mismatchOf("3xf32=nan inf 1", "3xf32=1 -inf nan"), "3 from 0, worst 0");
  EXPECT_EQ(mismatchOf("1xi64=9007199254740993", "1xi64=9007199254740992"), "1 from 0, worst 0");
  // What is left when large terms cancel is as uncertain as they were, but a mask's values set no scale.
  EXPECT_EQ(mismatchOf("5xf32=30 20 25 15 0.1063", "5xf32=30 20 25 15 0.1064"), "close");
  EXPECT_EQ(mismatchOf("4xf32=-3e38 -3e38 -3e38 0.1063", "4xf32=-3e38 -3e38 -3e38 0.1064"),
            "1 from 3, worst 3");
  EXPECT_EQ(mismatchOf("1xui8=255", "1xi8=-1"), "close");
  EXPECT_EQ(mismatchOf("2x1xf32=1 1", "2xf32=1 1"), "shape");
}

TEST(Printout, KeepsNumbersAndLeavesAddressesOut) {
  Printout printout = Printout::of("Memref base@ = 0x55aa rank = 1 data = \n[1.5,   -2]\n");
  EXPECT_EQ(printout.numbers.text(), "3xnumber=1 1.5 -2");
  EXPECT_EQ(printout.words, Printout::of("Memref base@ = 0x77bb rank = 1 data = \n[3, 4]").words);
}

TEST(Array, RoundsToTheNearestShortFloatAndReadsASplat) {
  EXPECT_EQ(Array::parse("3xbf16=0.1 1.00390625 1.01171875").text(), "3xbf16=0.100097656 1 1.015625");
  EXPECT_EQ(Array::parse("3xf16=1.00048828126 65520 4e-8").text(), "3xf16=1.0009766 inf 5.9604645e-08");
  EXPECT_EQ(Array::parse("2x2xi8=-3").text(), "2x2xi8=-3 -3 -3 -3");
  EXPECT_EQ(Array::parse("5x5xf32=2").text(), "5x5xf32=2");
  EXPECT_EQ(Printout::of("9007199254740993 0.5").numbers.text(), "2xnumber=9007199254740993 0.5");
}

TEST(Closeness, AllowsWhatTheReferencesOwnErrorExplains) {
  Array own = Array::parse("3xf32=1e-20 100 1");
  Leeway leeway{.isTight = true};
  std::array noisy{Array::parse("3xf64=1e-20 101 nan")};
  leeway.measure(own, Array::parse("3xf64=1e-20 100.5 1"), noisy);
  EXPECT_FALSE(findMismatch("", own, Array::parse("3xf32=1e-20 104 7"), {}, leeway));
  EXPECT_THAT(
      findMismatch("", own, Array::parse("3xf32=1.001e-20 120 7"), {}, leeway).value_or(Mismatch()).isWrong,
      ElementsAre(true, true, false));
}

TEST(Shrink, KeepsOnlyWhatShowsTheFault) {
  Inputs small = shrink({Array::parse("6xf32=0.3 -7.125 41.37 2 9 -0.6"), Array::parse("i32=-8713")},
                        {{{4}, {}}, {{2}, {}}}, [](const Inputs &inputs) {
                          return inputs[0].size() > 2 && inputs[0].at(2).real() > 30 &&
                                 inputs[0].at(0).real() < 1 && inputs[1].at(0).real() < -5000;
                        });
  EXPECT_EQ(small[0].text(), "4xf32=0 0 40 0");
  EXPECT_EQ(small[1].text(), "i32=-8000");
}

TEST(HeatMap, ShowsWhereTheErrorsAre) {
  Mismatch mismatch =
      findMismatch("", Array::parse("2x3xf32=0 0 0 0 0 0"), Array::parse("2x3xf32=0 0 8 0 1 0"), {})
          .value_or(Mismatch());
  EXPECT_THAT(HeatMap::of(mismatch).cells, ElementsAre(0, 0, 4, 0, 2, 0));
}

} // namespace

} // namespace lowerscope
