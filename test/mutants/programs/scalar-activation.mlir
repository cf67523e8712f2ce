func.func @activation(%x: f32, %slope: f32) -> (f32, i32) {
  %zero = arith.constant 0.0 : f32
  %limit = arith.constant 20.0 : f32
  %six = arith.constant 6.0 : f32
  %large = arith.cmpf ogt, %x, %limit : f32
  %soft = scf.if %large -> f32 {
    %less = arith.subf %x, %slope : f32
    scf.yield %less : f32
  } else {
    %e = math.exp %x : f32
    %l = math.log1p %e : f32
    scf.yield %l : f32
  }
  %t = math.tanh %soft : f32
  %mish = arith.mulf %soft, %t : f32
  %above = arith.maximumf %slope, %zero : f32
  %capped = arith.minimumf %above, %six : f32
  %level = math.roundeven %capped : f32
  %step = arith.fptosi %level : f32 to i32
  return %mish, %step : f32, i32
}
