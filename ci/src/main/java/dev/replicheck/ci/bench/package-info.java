/** The benchmarks of {@code ci/bench}. Each is a ratio of two things measured in one run, and may use internals. */
@NullMarked
package dev.replicheck.ci.bench;

import org.jspecify.annotations.NullMarked;
