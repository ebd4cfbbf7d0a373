/**
 * Records histories and checks them for linearizability. {@code LiveHistory} ties one to a run and its recording; the
 * check itself, from {@code Linearizability} down, needs only a model and a list of entries.
 */
@NullMarked
package dev.replicheck.testkit.internal.history;

import org.jspecify.annotations.NullMarked;
