/** A component's settings: their markup and types, and their values as documents. Uses documents and replicated fields. */
@NullMarked
package dev.replicheck.runtime.internal.settings;

import org.jspecify.annotations.NullMarked;
