/** What a slow reader is owed: each entity's changes merged into one, and the order in which entities take their turns. */
@NullMarked
package dev.replicheck.runtime.internal.backlog;

import org.jspecify.annotations.NullMarked;
