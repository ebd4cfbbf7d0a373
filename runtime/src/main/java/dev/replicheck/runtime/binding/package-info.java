/**
 * The explicit form of replication: a component hands over a chunk of data sets and RPCs. A behaviour is the same
 * mechanism with the chunk made of its own fields.
 */
@NullMarked
package dev.replicheck.runtime.binding;

import org.jspecify.annotations.NullMarked;
