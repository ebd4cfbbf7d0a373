/** Records what callers asked and were told, and checks it against a model that does one thing at a time. */
@NullMarked
package dev.replicheck.testkit.history;

import org.jspecify.annotations.NullMarked;
