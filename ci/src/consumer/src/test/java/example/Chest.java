package example;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;

final class Chest extends NetworkBehaviour {
    static final Game GAME = Game.of(Chest.class);

    final NetworkMap<Integer, String> slots = new NetworkMap<>();

    /** The bug: a plain field stays behind in a handover, so the next deposit overwrites the first. */
    private int nextSlot;

    void deposit(String item) {
        slots.put(nextSlot++, item);
    }
}
