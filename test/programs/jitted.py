"""Runs two functions through JAX."""

import jax
import jax.numpy as jnp
import numpy


@jax.jit
def project(x):
    return jnp.tanh(x @ x.T)  # The product.


@jax.jit
def total(x):
    return x.sum()


print(total(project(numpy.ones((2, 3), "float32"))).shape)
