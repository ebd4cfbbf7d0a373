/** Entities, their components, and the context in which they are active on a node. Uses buses, and no network. */
@NullMarked
package dev.replicheck.runtime.entity;

import org.jspecify.annotations.NullMarked;
