/** {@code ci/kills}: a cluster of real processes on PostgreSQL, killed at random. Only {@code Role} uses the runtime. */
@NullMarked
package dev.replicheck.ci.kills;

import org.jspecify.annotations.NullMarked;
