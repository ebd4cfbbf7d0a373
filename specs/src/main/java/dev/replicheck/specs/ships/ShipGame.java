package dev.replicheck.specs.ships;

import dev.replicheck.runtime.Containers;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.slice.Slice;
import dev.replicheck.runtime.slice.SliceLibrary;

/** The game's definition and its slices. */
public final class ShipGame {
    /** The length of a container's side. The sea is two containers by two. */
    public static final float CONTAINER_SIZE = 100;

    /** The rules, with an empty sea. */
    public static final Game GAME = Game.builder()
            .components(Ship.class, Engine.class, Gun.class, Buoy.class)
            .network(context -> {
                context.register(ShipChunk.class, ShipChunk::new);
                context.register(EngineChunk.class, EngineChunk::new);
                context.register(GunChunk.class, GunChunk::new);
            })
            .containers(Containers.grid(2, 2, CONTAINER_SIZE))
            .tickRate(20)
            .build();

    /** The game's slice files. */
    public static final SliceLibrary SLICES = SliceLibrary.beside(GAME.componentTypes(), ShipGame.class);

    /** A hull with one gun. */
    public static final Slice SLOOP = SLICES.load("sloop");

    /** The level: a sloop, a frigate and a buoy. */
    public static final Slice STRAIT = SLICES.load("strait");

    private ShipGame() {}
}
