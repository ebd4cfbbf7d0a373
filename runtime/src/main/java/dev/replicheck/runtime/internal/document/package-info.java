/** A tree of values that knows its source lines, and its JSON, XML and CBOR forms. Knows no component. */
@NullMarked
package dev.replicheck.runtime.internal.document;

import org.jspecify.annotations.NullMarked;
