/** Finds the codec for a Java type. It uses the public codec types and the value types that are built in. */
@NullMarked
package dev.replicheck.runtime.internal.codec;

import org.jspecify.annotations.NullMarked;
