/** Where entities' records and the coordinator's directory outlive crashes. It uses entity ids and nothing else. */
@NullMarked
package dev.replicheck.runtime.store;

import org.jspecify.annotations.NullMarked;
