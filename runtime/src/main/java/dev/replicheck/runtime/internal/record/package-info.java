/** The stored forms of an entity and of the coordinator's directory. */
@NullMarked
package dev.replicheck.runtime.internal.record;

import org.jspecify.annotations.NullMarked;
