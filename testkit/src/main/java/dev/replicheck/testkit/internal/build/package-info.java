/** Fits Replicheck into the user's build: its versions of libraries, and its build tool. Uses no other package. */
@NullMarked
package dev.replicheck.testkit.internal.build;

import org.jspecify.annotations.NullMarked;
