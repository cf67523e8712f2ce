// A script that plants a fault: it changes the value with which each fill starts a sum.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__kernel_config(%function: !transform.any_op {transform.readonly}) {
    %fill = transform.structured.match ops{["linalg.fill"]} in %function : (!transform.any_op) -> !transform.any_op
    transform.foreach %fill : !transform.any_op {
    ^bb0(%one: !transform.any_op):
      %zero = transform.get_producer_of_operand %one[0] : (!transform.any_op) -> !transform.any_op
      %value = transform.param.constant 1.0 : f32 -> !transform.any_param
      transform.annotate %zero "value" = %value : !transform.any_op, !transform.any_param
    }
    transform.yield
  }
}
