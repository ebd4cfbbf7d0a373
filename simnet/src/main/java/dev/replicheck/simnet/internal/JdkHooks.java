package dev.replicheck.simnet.internal;

import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.hook.ClockHooks;
import dev.replicheck.simnet.internal.hook.EscapeHooks;
import dev.replicheck.simnet.internal.hook.IndirectCallHooks;
import dev.replicheck.simnet.internal.hook.ManagementHooks;
import dev.replicheck.simnet.internal.hook.MemoryHooks;
import dev.replicheck.simnet.internal.hook.PoolHooks;
import dev.replicheck.simnet.internal.hook.ProcessHooks;
import dev.replicheck.simnet.internal.hook.RandomHooks;
import dev.replicheck.simnet.internal.hook.ReflectionHooks;
import dev.replicheck.simnet.internal.hook.RegistryHooks;
import dev.replicheck.simnet.internal.hook.StackHooks;
import dev.replicheck.simnet.internal.hook.ThreadHooks;
import dev.replicheck.simnet.internal.hook.WaitHooks;
import dev.replicheck.simnet.internal.javafile.ChannelCalls;
import dev.replicheck.simnet.internal.javafile.FileCalls;
import dev.replicheck.simnet.internal.javafile.FileDefaults;
import dev.replicheck.simnet.internal.javafile.PathCalls;
import dev.replicheck.simnet.internal.javafile.ProviderCalls;
import dev.replicheck.simnet.internal.javafile.StreamCalls;
import dev.replicheck.simnet.internal.javanet.DescriptorCalls;
import dev.replicheck.simnet.internal.javanet.InterfaceCalls;
import dev.replicheck.simnet.internal.javanet.MulticastCalls;
import dev.replicheck.simnet.internal.javanet.NameCalls;
import dev.replicheck.simnet.internal.javanet.NetworkDefaults;
import dev.replicheck.simnet.internal.javanet.SocketCalls;
import java.util.List;

/** Lists the classes that have {@link Hook} methods. Of two hooks on one target, the earlier is asked first. */
final class JdkHooks {
    private JdkHooks() {}

    static List<Class<?>> all() {
        return List.of(
                WaitHooks.class,
                ThreadHooks.class,
                PoolHooks.class,
                ClockHooks.class,
                RandomHooks.class,
                ProcessHooks.class,
                RegistryHooks.class,
                MemoryHooks.class,
                ManagementHooks.class,
                ReflectionHooks.class,
                IndirectCallHooks.class,
                StackHooks.class,
                EscapeHooks.class,
                SocketCalls.class,
                MulticastCalls.class,
                DescriptorCalls.class,
                NameCalls.class,
                InterfaceCalls.class,
                NetworkDefaults.class,
                ChannelCalls.class,
                FileCalls.class,
                FileDefaults.class,
                PathCalls.class,
                ProviderCalls.class,
                StreamCalls.class);
    }
}
