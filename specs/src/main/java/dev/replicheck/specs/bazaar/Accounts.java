package dev.replicheck.specs.bazaar;

import dev.replicheck.runtime.Admission;
import dev.replicheck.runtime.Login;
import dev.replicheck.runtime.LoginCheck;
import dev.replicheck.runtime.WorkerNode;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;

/** Stands in for an account service, which lives outside the cluster and is shared by its servers. */
public final class Accounts implements LoginCheck {
    private final Map<String, String> tickets = new ConcurrentHashMap<>();
    private final Map<String, String> bans = new ConcurrentHashMap<>();

    /** Creates a service with no accounts. Guests need none. */
    public Accounts() {}

    /** Opens an account, whose player shows this ticket at each login. */
    public void open(String player, String ticket) {
        tickets.put(player, ticket);
    }

    /** Bans a player. The ban comes before the kick, or a new client could get in between the two. */
    public void ban(WorkerNode worker, String player, String reason) {
        bans.put(player, reason);
        worker.kick(player, reason);
    }

    @Override
    public CompletionStage<Admission> check(Login login) {
        return CompletableFuture.completedFuture(admissionOf(login));
    }

    private Admission admissionOf(Login login) {
        String player = login.player();
        if (!player.startsWith("guest-") && !login.credentials().equals(tickets.get(player))) {
            return Admission.refuse("Please sign in");
        }
        String ban = bans.get(player);
        return ban == null ? Admission.admit() : Admission.refuse(ban);
    }
}
