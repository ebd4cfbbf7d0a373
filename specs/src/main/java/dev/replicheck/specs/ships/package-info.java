/**
 * A sample game of ships, made of explicit chunks, buses and nested slices. Players board a ship, steer it across the
 * workers' containers and fire its guns. It uses only the public runtime.
 */
@NullMarked
package dev.replicheck.specs.ships;

import org.jspecify.annotations.NullMarked;
