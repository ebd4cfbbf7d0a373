/** What entities share with the rest of the runtime and not with games. Uses the entity package. */
@NullMarked
package dev.replicheck.runtime.internal.entity;

import org.jspecify.annotations.NullMarked;
