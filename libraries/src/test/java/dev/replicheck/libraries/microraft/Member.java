package dev.replicheck.libraries.microraft;

import io.microraft.RaftConfig;
import io.microraft.RaftEndpoint;
import io.microraft.RaftNode;
import io.microraft.statemachine.StateMachine;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** One member of a Raft group. For its first six seconds it appends ten entries a second, whenever it leads. */
final class Member {
    record Name(String host) implements RaftEndpoint, Serializable {
        @Override
        public Object getId() {
            return host;
        }
    }

    private Member() {}

    /** Takes its own host's name, and then every member's. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Name self = new Name(args[0]);
        UdpTransport transport = new UdpTransport();
        RaftNode node = RaftNode.newBuilder()
                .setGroupId("ledger")
                .setLocalEndpoint(self)
                .setInitialGroupMembers(
                        Arrays.stream(args).skip(1).<RaftEndpoint>map(Name::new).toList())
                .setConfig(RaftConfig.newBuilder()
                        .setLeaderElectionTimeoutMillis(300)
                        .setLeaderHeartbeatPeriodSecs(1)
                        .setLeaderHeartbeatTimeoutSecs(2)
                        .setCommitCountToTakeSnapshot(20)
                        .build())
                .setTransport(transport)
                .setStateMachine(new Ledger())
                .build();
        node.start().join();
        new Thread(() -> transport.deliverTo(node), "receiver").start();
        for (int entry = 1; entry <= 60; entry++) {
            Thread.sleep(100);
            if (self.equals(node.getTerm().getLeaderEndpoint())) {
                node.replicate(self.host() + entry);
            }
        }
        System.out.println("wrote its last");
    }

    /** Keeps a digest of all entries in their order, and prints it at each change. */
    private static final class Ledger implements StateMachine {
        private int digest;

        @Override
        public Object runOperation(long index, Object entry) {
            reach(index, 31 * digest + entry.hashCode());
            return digest;
        }

        @Override
        public void takeSnapshot(long index, Consumer<Object> chunks) {
            chunks.accept(digest);
        }

        @Override
        public void installSnapshot(long index, List<Object> chunks) {
            reach(index, (Integer) chunks.get(0));
        }

        @Override
        public Object getNewTermOperation() {
            return "new term";
        }

        private void reach(long index, int newDigest) {
            digest = newDigest;
            System.out.println("at entry " + index + " with digest " + Integer.toHexString(digest));
        }
    }
}
