package dev.replicheck.specs.bazaar;

import static java.time.Duration.ofSeconds;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.rpc.CallRefusedException;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc2;
import dev.replicheck.runtime.rpc.RpcContext;
import java.util.ArrayList;
import java.util.List;

/** A channel for those who hold its entity: everyone in the town square, and the members in a {@link Party}. */
public final class Chat extends NetworkBehaviour {
    /** What this client has heard, oldest first. It does not replicate. */
    public final List<String> heard = new ArrayList<>();

    /** Speaks to everyone here. */
    public final Rpc<String> say =
            Rpc.toAuthority().fromAnyClient().atMost(3, ofSeconds(1)).handle(this::onSay);

    /** Speaks to one player. No other client is sent a byte of it. */
    public final Rpc2<String, String> whisper =
            Rpc.toAuthority().fromAnyClient().atMost(3, ofSeconds(1)).handle(this::onWhisper);

    private final Rpc<String> hear = Rpc.toClients().handle((line, call) -> heard.add(line));

    /** Creates a silent channel. */
    public Chat() {}

    private void onSay(String text, RpcContext call) {
        hear.call(call.caller() + ": " + checked(text));
    }

    private void onWhisper(String player, String text, RpcContext call) {
        if (!worker().players().contains(player)) {
            throw new CallRefusedException("That player is not online");
        }
        hear.callFor(List.of(player), call.caller() + " whispers: " + checked(text));
    }

    private static String checked(String text) {
        if (text.length() > 200) {
            throw new CallRefusedException("A line has at most 200 characters");
        }
        return text;
    }
}
