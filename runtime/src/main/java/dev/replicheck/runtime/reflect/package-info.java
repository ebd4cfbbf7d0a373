/**
 * Markup that says which fields configure a component, and generic access to them for files and tools. Uses entities,
 * and no network.
 */
@NullMarked
package dev.replicheck.runtime.reflect;

import org.jspecify.annotations.NullMarked;
