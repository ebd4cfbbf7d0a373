package dev.replicheck.specs.rpc;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.RpcContext;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Has an RPC of each route. Every copy notes the calls that it runs, and the authority also in replicated state. */
final class Bell extends NetworkBehaviour {
    static final Game GAME = Game.of(Bell.class);

    @Persist(optional = true)
    final NetworkVariable<List<Integer>> rung = new NetworkVariable<>(List.of());

    final List<Integer> heard = new ArrayList<>();
    final List<String> callers = new ArrayList<>();

    final Rpc<Integer> ring = Rpc.toAuthority().handle(this::onRing);
    final Rpc<Integer> ringAsGuest = Rpc.toAuthority().fromAnyClient().handle(this::onRing);
    final Rpc<Integer> ringAsWorker = Rpc.toAuthority().fromWorkersOnly().handle(this::onRing);
    final Rpc<Integer> tap = Rpc.toAuthority().unreliable().handle(this::onHeard);
    final Rpc<Integer> whisper = Rpc.toOwner().handle(this::onHeard);
    final Rpc<Integer> chime = Rpc.toClients().handle(this::onHeard);
    final Rpc<Integer> hum = Rpc.toClients().unreliable().handle(this::onHeard);

    static Spawn<Bell> ownedBy(String player) {
        return Spawn.of("bell", Bell.class).owner(player);
    }

    /** The numbers from 1 to {@code last}. */
    static List<Integer> upTo(int last) {
        return IntStream.rangeClosed(1, last).boxed().toList();
    }

    private void onRing(int number, RpcContext call) {
        List<Integer> numbers = new ArrayList<>(rung.get());
        numbers.add(number);
        rung.set(numbers);
        onHeard(number, call);
    }

    private void onHeard(int number, RpcContext call) {
        heard.add(number);
        callers.add(call.caller());
    }
}
