/** What every node is built on: its environment, its event handling and its clock. */
@NullMarked
package dev.replicheck.runtime.internal.node;

import org.jspecify.annotations.NullMarked;
