/** Where entities' records and the coordinator's directory outlive crashes. Of the runtime it uses only entity ids. */
@NullMarked
package dev.replicheck.runtime.store;

import org.jspecify.annotations.NullMarked;
