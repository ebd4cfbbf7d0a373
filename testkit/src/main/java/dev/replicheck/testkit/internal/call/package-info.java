/**
 * Plain models of calls for I8: what a handler knows one by, how it ended, and whether runs match calls in number, order
 * and rate. They are told what happened, and know of no node or cluster.
 */
@NullMarked
package dev.replicheck.testkit.internal.call;

import org.jspecify.annotations.NullMarked;
