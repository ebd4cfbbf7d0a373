/** The stored form of an entity. */
@NullMarked
package dev.replicheck.runtime.internal.record;

import org.jspecify.annotations.NullMarked;
