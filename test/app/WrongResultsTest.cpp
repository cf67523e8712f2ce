#include "core/support/Shell.h"
#include "test/support/Mutants.h"
#include "test/support/Terminal.h"

namespace lowerscope {
namespace {

class WrongResults : public Terminal {
protected:
  WrongResults() : Terminal("execute") {}

  /// Executes the log of a pass that replaced `from` by `to`.
  Json rewritten(const std::string &ir, const std::string &from, const std::string &to, int status,
                 const std::string &flags = "") {
    EXPECT_THAT(ir, HasSubstr(from));
    auto dump = [](std::string_view when, const std::string &body) {
      return concat("// -----// IR Dump ", when, " Rewrite (rewrite) //----- //\nmodule {\n", body,
                    "\n}\n\n");
    };
    write("pass.log", dump("Before", ir) + dump("After", replaceAll(ir, from, to)));
    return json("execute pass.log " + flags, status);
  }

  Json unchanged(const std::string &ir, int status, const std::string &flags = "") {
    write("in.mlir", ir);
    return json("execute in.mlir --pipeline cse " + flags, status);
  }

  static std::string explanationOf(const Json &report) {
    return report.at("findings").at(0).at("explanation");
  }
  /// In the text that was handed to `rewritten`.
  static int blamedLine(const Json &report) {
    return report.at("findings").at(0).at("cause").at("origin").at("line").get<int>() - 1;
  }

  static std::string unary(const std::string &type, const std::string &body, const std::string &result = "") {
    return concat("func.func @f(%x: ", type, ") -> ", result.empty() ? type : result, " {\n", body,
                  "\nreturn %r : ", result.empty() ? type : result, "\n}");
  }
};

TEST_F(WrongResults, ThatTameInputsOrAFixedFloorWouldHideAreFound) {
  for (const char *name : {"absi", "acosh", "allnan", "cmp", "divsi", "ext", "floordiv", "fptosi", "relu6",
                           "softmax-bf16", "softmax-f16", "softmax-f32"})
    EXPECT_EQ(json(concat("execute ", name, ".log"), 1)["outcome"], "miscompile") << name;
  EXPECT_EQ(json("execute zeros.mlir --pipeline cse --expect 4xbf16=0.009,0.005,-0.008,0.002", 1)["outcome"],
            "miscompile");
}

TEST_F(WrongResults, ComeWithThePlainestInputThatShowsThem) {
  EXPECT_THAT(json("execute relu6.log", 1)["findings"][0]["inputs"], ElementsAre("64xf32=7", "64xf32=0"));
  Json signedZero = rewritten(unary("f32", "%z = arith.constant 0.0 : f32\n%r = arith.addf %x, %z : f32"),
                              "addf", "subf", 1);
  EXPECT_THAT(signedZero["findings"][0]["inputs"], ElementsAre("f32=-0"));
  EXPECT_THAT(explanationOf(signedZero), HasSubstr("Only special values"));
  EXPECT_THAT(explanationOf(json("execute divsi.log", 1)), Not(HasSubstr("Only special values")));
}

TEST_F(WrongResults, AreFoundBehindAConditionThatOneValueMeets) {
  Json report = rewritten(unary("i32", R"(%k = arith.constant 37 : i32
%wanted = arith.constant 1500017 : i32
%m = arith.muli %x, %k : i32
%hit = arith.cmpi eq, %m, %wanted : i32
%r = scf.if %hit -> i32 {
%d = arith.subi %x, %k : i32
scf.yield %d : i32
} else {
scf.yield %x : i32
})"),
                          "subi", "addi", 1);
  EXPECT_THAT(report["findings"][0]["inputs"], ElementsAre("i32=40541"));
  EXPECT_EQ(blamedLine(report), 7);
  EXPECT_EQ(report["findings"][0]["forms"]["rows"][1]["cells"], Json({"operand 0", "40541", "40541"}));
}

TEST_F(WrongResults, AreNotSoughtWhereTheReferenceIsUndefined) {
  // Each rewrite is right only because of what the op before it promises.
  for (const auto &[type, body, from, to] : std::vector<std::array<std::string, 4>>{
           {"i8",
            "%c = arith.constant 2 : i8\n%m = arith.muli %x, %c overflow<nsw> : i8\n%r = arith.divsi %m, %c "
            ": i8",
            "divsi %m, %c", "ori %x, %x"},
           {"i32", "%r = arith.divui %x, %x : i32", "divui %x, %x", "constant 1"},
           {"i32",
            "%c = arith.constant 0 : i32\n%n = arith.constant 32 : i32\n%s = arith.shli %c, %x : i32\n%b = "
            "arith.remui %x, %n : i32\n%r = arith.addi %s, %b : i32",
            "%s, %b", "%s, %x"},
           {"f32", "%r = arith.subf %x, %x fastmath<nnan,ninf> : f32", "subf %x, %x fastmath<nnan,ninf>",
            "constant 0.0"}}) {
    Json report = rewritten(unary(type, body), from, to, 0);
    EXPECT_GT(report["execution"]["discarded"], 0) << body;
  }
}

TEST_F(WrongResults, IncludeAPromiseThatAPassMakesUp) {
  Json report =
      rewritten(unary("i16", "%r = arith.addi %x, %x : i16"), "%x : i16", "%x overflow<nsw> : i16", 1);
  EXPECT_THAT(explanationOf(report), HasSubstr("depends on poison, from an overflow in spite of nsw"));
}

TEST_F(WrongResults, AreNotRounding) {
  for (const char *file : {"red-f16-4096.mlir", "red-bf16-4096.mlir"})
    EXPECT_EQ(json(concat("execute ", file,
                          " --trials 100 --pipeline 'func.func(affine-super-vectorize{virtual-vector-size=16 "
                          "vectorize-reductions=true})'"))["outcome"],
              "ok");
  std::string third = unary(
      "f32",
      "%c = arith.constant 3.0 : f32\n%k = arith.constant 0.333333343 : f32\n%r = arith.divf %x, %c : f32");
  rewritten(third, "divf %x, %c", "mulf %x, %k", 0);
  rewritten(third, "divf %x, %c", "mulf %x, %k", 1, "--rtol 0 --atol 0");
  rewritten(third, "3.0", "3.0001", 1);
  rewritten(third, "3.0", "3.0001", 0, "--rtol 1e-3");
}

TEST_F(WrongResults, AreNotAnOverflowThatRegroupingBringsOrAvoids) {
  for (auto [op, type] : {std::pair("addf", "f16"), {"addf", "f32"}, {"mulf", "f32"}}) {
    write("reduce.mlir", replaceAll(replaceAll(R"(func.func @f(%m: memref<96xT>, %start: T) -> T {
%r = affine.for %i = 0 to 96 iter_args(%acc = %start) -> T {
%x = affine.load %m[%i] : memref<96xT>
%next = arith.OP %acc, %x : T
affine.yield %next : T
}
return %r : T
})",
                                               "OP", op),
                                    "T", type));
    Json report =
        json("execute reduce.mlir --pipeline 'func.func(affine-super-vectorize{virtual-vector-size=8 "
             "vectorize-reductions=true})'");
    EXPECT_GT(report["steps"][1]["result"]["error"], 0) << op << type;
  }
}

TEST_F(WrongResults, NameALoopWhoseBoundChanged) {
  EXPECT_EQ(blamedLine(rewritten(unary("f32", R"(%r = affine.for %i = 0 to 64 iter_args(%acc = %x) -> f32 {
%next = arith.addf %acc, %x : f32
affine.yield %next : f32
})"),
                                 "to 64", "to 63", 1)),
            2);
}

TEST_F(WrongResults, NameAnOpThatThePassPutIn) {
  Json report = rewritten(unary("f32", "%r = math.exp %x : f32"), "%r = math.exp %x : f32",
                          "%e = math.exp %x : f32\n%r = arith.negf %e : f32", 1);
  EXPECT_EQ(blamedLine(report), 2);
  EXPECT_THAT(report["findings"][0]["forms"].dump(), HasSubstr("arith.negf"));
}

TEST_F(WrongResults, IncludeAFreedArgumentAndALostAlignment) {
  std::string load = "%r = memref.load %x[] : memref<f32>";
  EXPECT_THAT(explanationOf(rewritten(unary("memref<f32>", load, "f32"), load,
                                      load + "\nmemref.dealloc %x : memref<f32>", 1)),
              HasSubstr("frees a buffer of its caller"));
  EXPECT_THAT(explanationOf(rewritten(unary("f32", R"(%m = memref.alloc() {alignment = 64} : memref<f32>
%a = memref.assume_alignment %m, 64 : memref<f32>
memref.store %x, %a[] : memref<f32>
%r = memref.load %a[] : memref<f32>)"),
                                      "{alignment = 64}", "", 1)),
              HasSubstr("not aligned"));
}

TEST_F(WrongResults, OfAShapeThatNoTileDividesAreFound) {
  std::string ir = R"(func.func @f(%m: memref<?xi32>) {
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c8 = arith.constant 8 : index
%one = arith.constant 1 : i32
%n = memref.dim %m, %c0 : memref<?xi32>
%tiles = arith.divui %n, %c8 : index
%whole = arith.muli %tiles, %c8 : index
%large = arith.cmpi ugt, %n, %c8 : index
%end = arith.select %large, %n, %n : index
scf.for %i = %c0 to %end step %c1 {
memref.store %one, %m[%i] : memref<?xi32>
}
return
})";
  Json report = rewritten(ir, "%large, %n,", "%large, %whole,", 1);
  EXPECT_EQ(blamedLine(report), 10);
  EXPECT_GT(report["execution"]["shapes"], 5);
  rewritten(ir, "%large, %n,", "%large, %whole,", 0, "--shape 16");
}

TEST_F(WrongResults, WithMemoryNameTheAllocationTheFreeAndTheUse) {
  const std::string throughBuffer = unary("f32", R"(%m = memref.alloc() : memref<f32>
memref.store %x, %m[] : memref<f32>
%r = memref.load %m[] : memref<f32>
memref.dealloc %m : memref<f32>)");
  const std::string free = "memref.dealloc %m : memref<f32>", store = "memref.store %x, %m[] : memref<f32>";
  auto roles = [](const Json &report) {
    Words all;
    for (const Json &other : report["findings"][0]["related"])
      all.push_back(concat(other["role"].get<std::string>(), ' ', other["op"]["name"].get<std::string>()));
    return all;
  };
  Json early = rewritten(throughBuffer, store, concat(store, '\n', free), 1);
  EXPECT_THAT(explanationOf(early), HasSubstr("use after free"));
  EXPECT_THAT(roles(early),
              ElementsAre("Allocated by memref.alloc", "Freed by memref.dealloc", "Used by memref.load"));
  EXPECT_THAT(explanationOf(rewritten(throughBuffer, free, concat(free, '\n', free), 1)),
              HasSubstr("double free"));
  EXPECT_THAT(roles(rewritten(throughBuffer, store, "", 1)),
              ElementsAre("Allocated by memref.alloc", "Read before it is written by memref.load"));
  Json leak = rewritten(throughBuffer, free, "", 1);
  EXPECT_THAT(explanationOf(leak), HasSubstr("leaks 1 buffer"));
  EXPECT_EQ(blamedLine(leak), 2);

  Json own = unchanged(replaceAll(throughBuffer, store, ""), 1);
  EXPECT_EQ(own["findings"][0]["cause"]["pass"], nullptr);
  EXPECT_THAT(explanationOf(own), HasSubstr("never written"));
}

TEST_F(WrongResults, AreNotDeniedWhereNothingWasChecked) {
  for (const char *body : {"%z = arith.subi %x, %x : i32\n%r = arith.divsi %x, %z : i32",
                           "%r = ub.poison : i32\n%no = arith.constant false\ncf.assert %no, \"never\""}) {
    Json report = unchanged(unary("i32", body), 1);
    EXPECT_EQ(report["outcome"], "incomplete");
    EXPECT_EQ(report["steps"][0]["result"]["verdict"], "not run");
  }
  EXPECT_THAT(explanationOf(unchanged(
                  unary("f32", "%n = arith.constant 0x7FC00000 : f32\n%r = arith.addf %x, %n : f32"), 1)),
              HasSubstr("all NaN"));
  EXPECT_EQ(unchanged(unary("f32", "%r = tensor.empty() : tensor<2xf32>", "tensor<2xf32>"), 1)["outcome"],
            "incomplete");

  EXPECT_EQ(unchanged("func.func @f(%x: i32) {\nreturn\n}", 1)["outcome"], "incomplete");
  EXPECT_THAT(unchanged("memref.global @g : memref<i32> = dense<0>\n" +
                            unary("i32", "%r = arith.addi %x, %x : i32") +
                            "\nfunc.func @other() {\nreturn\n}",
                        0, "--entry f")["execution"]["unchecked"],
              ElementsAre("@other, which it does not call", "what it leaves in globals"));

  Json untaken = unchanged(unary("i32", "%c = arith.cmpi ne, %x, %x : i32\n%r = scf.if %c -> i32 "
                                        "{\nscf.yield %x : i32\n} else {\nscf.yield %x : i32\n}"),
                           0);
  EXPECT_THAT(untaken["execution"]["untaken"], ElementsAre("the true side of scf.if on line 3"));
}

TEST_F(WrongResults, AreNotMadeByHowValuesAreHandedOver) {
  for (const char *call : {"align.mlir --pipeline convert-linalg-to-loops",
                           "bf16.mlir --pipeline cse --input bf16=0.1 --expect i1=1",
                           "strided.mlir --preset loops-to-llvm --input '2x2xf32=1 2 3 4' --expect f32=2",
                           "offset.mlir --preset loops-to-llvm --input '2xf32=1 2' --expect f32=1",
                           "id.mlir --pipeline cse --input sp.npy --expect c.npy",
                           "id.mlir --pipeline cse --input dq.npy --expect c.npy",
                           "id.mlir --pipeline cse --input py2.npy --expect c.npy",
                           "print64.mlir --pipeline cse --expect 1xi64=9007199254740993",
                           "pf.mlir --pipeline cse --expect 1xf64=1e300"})
    EXPECT_EQ(json(concat("execute ", call))["outcome"], "ok") << call;
  json("execute print64.mlir --pipeline cse --expect 1xi64=9007199254740992", 1);
  json("execute pi.mlir --pipeline cse --expect '2xf64=1000000 0.5'", 1);
  EXPECT_THAT(sh("lowerscope execute ir.mlir --pipeline cse --input '2xbf16=1 2' --expect '2xbf16=2 5'", 1),
              HasSubstr("wrong by IREE too"));
  unchanged(unary("vector<2x3xi1>", "%r = vector.transpose %x, [1, 0] : vector<2x3xi1> to vector<3x2xi1>",
                  "vector<3x2xi1>"),
            0, "--input 2x3xi1=1,1,0,0,0,1 --expect 3x2xi1=1,0,1,0,0,1");
}

TEST_F(WrongResults, BetweenTwoLoweringsOfTorchAreBlamedAsAGuess) {
  auto binary = [](std::string_view left, std::string_view right, std::string_view op) {
    std::string a = concat("!torch.vtensor<[3],", left, '>'), b = concat("!torch.vtensor<[3],", right, '>');
    return concat("func.func @f(%a: ", a, ", %b: ", b, ") -> ", a,
                  " {\n%s = torch.constant.str \"floor\"\n%r = ", op, " : ", a, ", ", b,
                  contains(op, "%s") ? ", !torch.str" : "", " -> ", a, "\nreturn %r : ", a, "\n}");
  };
  write("bytes.mlir", binary("si32", "ui8", "torch.aten.mul.Tensor %a, %b"));
  EXPECT_THAT(json("execute bytes.mlir --preset torch-to-linalg --trials 20")["findings"],
              testing::IsEmpty());
  write("floor.mlir", binary("si32", "si32", "torch.aten.div.Tensor_mode %a, %b, %s"));
  EXPECT_THAT(json("execute floor.mlir --preset torch-to-tosa", 1)["findings"][0]["cause"]["reason"]
                  .get<std::string>(),
              HasSubstr("is a guess"));
}

TEST_F(WrongResults, StartEachInputFromFreshGlobals) {
  std::string counter = "memref.global \"private\" @n : memref<i32> = dense<0>\n" +
                        unary("i32", R"(%m = memref.get_global @n : memref<i32>
%old = memref.load %m[] : memref<i32>
%r = arith.addi %old, %x : i32
memref.store %r, %m[] : memref<i32>)");
  rewritten(counter, "addi %old, %x", "ori %old, %x", 0, "--trials 50");
}

TEST_F(WrongResults, AreSoughtWithSeededWeightsWhereTheyAreElided) {
  write("w.mlir", unary("tensor<1x2x3xf32>", R"(%w = arith.constant dense_resource<kernel> : tensor<1x2x3xf32>
%r = tosa.add %x, %w : (tensor<1x2x3xf32>, tensor<1x2x3xf32>) -> tensor<1x2x3xf32>)"));
  EXPECT_THAT(sh("lowerscope execute w.mlir --preset tosa-to-llvm --trials 20"),
              HasSubstr("with seeded weights"));
  write("w.mlir", concat(content("w.mlir"), "\n{-#\ndialect_resources: { builtin: { kernel: \"0x04000000",
                         join(Words(6, "0000803F"), ""), "\" } }\n#-}\n"));
  EXPECT_EQ(
      json("execute w.mlir --preset tosa-to-llvm --input 1x2x3xf32=2 --expect 1x2x3xf32=3")["execution"]
                                                                                           ["seeded_weights"],
      false);
}

TEST_F(WrongResults, ReachOnlyMemoryMathsAndPrintingWithoutTrust) {
  auto calling = [](std::string_view name, const std::string &type) {
    return concat("func.func private @", name, '(', type, ") -> ", type, '\n',
                  unary(type, concat("%r = func.call @", name, "(%x) : (", type, ") -> ", type)));
  };
  unchanged(calling("cbrtf", "f32"), 0);
  EXPECT_THAT(unchanged(calling("toupper", "i32"), 2)["error"]["message"].get<std::string>(),
              testing::AllOf(HasSubstr("@toupper"), HasSubstr("--trust")));
  unchanged(calling("toupper", "i32"), 0, "--trust --input i32=97 --expect i32=65");
  EXPECT_THAT(
      unchanged(unary("i32", R"(%r = llvm.inline_asm "", "=r,0" %x : (i32) -> i32)"), 2)["error"]["message"]
          .get<std::string>(),
      HasSubstr("inline assembly"));
}

TEST_F(WrongResults, AreKeptInASavedTrace) {
  for (const char *name : {"relu6.log", "red-f16-4096.mlir --pipeline cse --trials 5"}) {
    int status = contains(name, "log");
    Json found = json(concat("execute ", name, " --save kept.lscope"), status),
         kept = json("run kept.lscope", status);
    for (const char *key : {"outcome", "findings", "execution", "steps"})
      EXPECT_EQ(kept[key], found[key]) << key;
    EXPECT_EQ(json("execute kept.lscope --trials 50", status)["findings"].size(), found["findings"].size());
  }
}

TEST_F(WrongResults, ThatWereSavedInFormat1Open) {
  Json report = json("run " + shellQuote(testFile("samples/format-1-results.lscope")), 1),
       finding = report["findings"][0];
  EXPECT_EQ(report["outcome"], "miscompile");
  EXPECT_EQ(report["steps"][0]["result"]["verdict"], "agrees");
  EXPECT_EQ(finding["cause"]["pass"], "affine-loop-fusion");
  EXPECT_EQ(finding["cause"]["origin"]["line"], 11);
  EXPECT_EQ(finding["inputs"].size(), 2);
  EXPECT_GT(finding["mismatch"]["count"], 0);
}

TEST(Mutants, AFewOfEachKindAreFoundAtTheirOp) {
  for (const char *program :
       {"scalar-requantize.mlir", "linalg-dense-relu.mlir", "loop-stencil.mlir", "vector-saturate.mlir"})
    for (const Mutant &mutant : mutantsOf(program, 16, 0) | std::views::take(3)) {
      MutantScore score = hunt(mutant, mutant.number % 2 == 1);
      EXPECT_EQ(score.isFound, !mutant.isHarmless()) << mutant.name();
      EXPECT_EQ(score.blamedLine, score.isFound ? mutant.line : 0) << mutant.name();
    }
}

} // namespace
} // namespace lowerscope
