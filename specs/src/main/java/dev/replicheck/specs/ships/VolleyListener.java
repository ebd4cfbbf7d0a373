package dev.replicheck.specs.ships;

import dev.replicheck.runtime.bus.Bus;

/** Hears ships fire, on every node that holds them: the place for sound and smoke. */
public interface VolleyListener {
    /** The bus, one for all ships. */
    Bus<VolleyListener> BUS = Bus.of(VolleyListener.class);

    /** Runs once for each volley that this node hears of. */
    void onVolley(Ship ship, String pilot);
}
