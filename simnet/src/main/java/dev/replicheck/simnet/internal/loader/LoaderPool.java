package dev.replicheck.simnet.internal.loader;

import dev.replicheck.simnet.internal.agent.Agent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ResourceBundle;

/** Keeps loaders between processes, since loading and compiling a library's classes costs far more than a run. */
public final class LoaderPool {
    private static final int MOST_IDLE = 64;
    private static final int MOST_CLASS_PATHS = 4;

    private record Idle(ProgramLoader loader, String program) {}

    private final Agent agent;
    private final Map<ClassLoader, ClassPath> classPaths = new LinkedHashMap<>();
    private final List<Idle> idle = new ArrayList<>();

    public LoaderPool(Agent agent) {
        this.agent = agent;
    }

    /** A loader that no process has used. */
    public ProgramLoader fresh(ClassLoader source) {
        return new ProgramLoader(classPathOf(source), agent);
    }

    /** Whether the processes of a test use its own copy of a class. */
    public boolean isShared(ClassLoader source, Class<?> type) {
        if (type.isArray()) {
            return isShared(source, type.getComponentType());
        }
        Class<?> named = type.isHidden() ? type.getNestHost() : type;
        return type.isPrimitive()
                || classPathOf(source).ownClass(named.getName().replace('.', '/')) == null;
    }

    private synchronized ClassPath classPathOf(ClassLoader source) {
        ClassPath classes = classPaths.computeIfAbsent(source, it -> new ClassPath(it, agent.hooks()));
        if (classPaths.size() > MOST_CLASS_PATHS) {
            classPaths.remove(classPaths.keySet().iterator().next());
        }
        return classes;
    }

    /** The loader that last ran this program, since it has the classes; or else the one idle longest, or a new one. */
    public synchronized ProgramLoader take(ClassLoader source, String program) {
        int best = -1;
        for (int i = idle.size() - 1; i >= 0; i--) {
            if (idle.get(i).loader.getParent() == source && idle.get(i).loader.isReusable()) {
                best = i;
                if (idle.get(i).program.equals(program)) {
                    break;
                }
            }
        }
        return best < 0 ? fresh(source) : idle.remove(best).loader;
    }

    /** Takes back a loader whose process has no thread left. */
    public void giveBack(ProgramLoader loader, String program) {
        loader.statics().reset();
        ResourceBundle.clearCache(loader);
        synchronized (this) {
            idle.removeIf(it -> !it.loader.isReusable());
            if (loader.isReusable()) {
                idle.add(new Idle(loader, program));
            }
            if (idle.size() > MOST_IDLE) {
                idle.remove(0);
            }
        }
    }
}
