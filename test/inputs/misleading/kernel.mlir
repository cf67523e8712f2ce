"odd.kernel"() ({
^bb0(%n: i32):
  %seven = "odd.seven"() {value = 7 : i32} : () -> i32
  %pad = "odd.constant_pad"() : () -> i32
  %box = "odd.box"() : () -> !odd.box
  %status = "odd.load_into"(%pad, %box) : (i32, !odd.box) -> i1
  %held = "odd.store_of"(%box) : (!odd.box) -> i32
  %sum = "odd.sweep"(%n) ({
    %unused = "odd.callous"(%held) : (i32) -> i32
    %next = "odd.explode"(%held, %seven) : (i32, i32) -> i32
    "odd.finish"(%next) : (i32) -> ()
  }) : (i32) -> i32
  "odd.finish"(%sum) : (i32) -> ()
}) {function_type = (i32) -> i32, sym_name = "main"} : () -> ()
