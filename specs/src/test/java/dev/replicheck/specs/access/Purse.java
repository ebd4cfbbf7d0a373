package dev.replicheck.specs.access;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.rpc.Rpc;
import java.util.ArrayList;
import java.util.List;

/** Something of a player's that is worth stealing, with calls of each kind. Every copy notes the calls that it runs. */
final class Purse extends NetworkBehaviour {
    static final Game GAME = Game.of(Purse.class);

    final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

    @VisibleTo(Audience.OWNER)
    final NetworkVariable<String> note = new NetworkVariable<>("");

    final NetworkMap<Integer, byte[]> cargo = new NetworkMap<>(8 << 20);

    final List<Integer> heard = new ArrayList<>();
    final Rpc<Integer> pay = Rpc.toAuthority().handle((amount, call) -> heard.add(amount));
    final Rpc<Integer> shake = Rpc.toAuthority().unreliable().handle((number, call) -> heard.add(number));
    final Rpc<Integer> jingle = Rpc.toOwner().unreliable().handle((number, call) -> heard.add(number));

    void load(int kilobytes) {
        for (int crate = 0; crate < kilobytes / 50; crate++) {
            cargo.put(crate, new byte[50_000]);
        }
    }
}
