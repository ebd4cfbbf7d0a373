/** What stands behind entities and buses, and what nodes need of them. Uses no other internal package. */
@NullMarked
package dev.replicheck.runtime.internal.entity;

import org.jspecify.annotations.NullMarked;
