/** The standard cluster: one fixed workload for benchmarks, long runs of seeds and the check of determinism. */
@NullMarked
package dev.replicheck.ci.standard;

import org.jspecify.annotations.NullMarked;
