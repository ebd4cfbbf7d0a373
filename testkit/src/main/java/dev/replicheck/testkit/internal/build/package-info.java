/** Fits Replicheck into a user's build: its versions of libraries and its environment. */
@NullMarked
package dev.replicheck.testkit.internal.build;

import org.jspecify.annotations.NullMarked;
