/** Cuts a failing plan down. It proposes plans and hears their outcomes, and runs nothing itself. */
@NullMarked
package dev.replicheck.testkit.internal.shrink;

import org.jspecify.annotations.NullMarked;
