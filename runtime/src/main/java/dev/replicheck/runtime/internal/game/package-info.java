/**
 * A game's definition in the form that nodes use: checked types, layouts, the schema and the shape of the world. From it a
 * node builds its entities and their replicas. It uses slices, settings and state.
 */
@NullMarked
package dev.replicheck.runtime.internal.game;

import org.jspecify.annotations.NullMarked;
