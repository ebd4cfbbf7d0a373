/** What the markup on a component class means: its settings, their types, and their values as a tree. */
@NullMarked
package dev.replicheck.runtime.internal.reflect;

import org.jspecify.annotations.NullMarked;
