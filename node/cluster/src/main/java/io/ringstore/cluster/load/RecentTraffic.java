package io.ringstore.cluster.load;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringstore.cluster.member.Futures;
import io.ringstore.cluster.member.Routine;
import io.ringstore.model.key.Key;
import io.ringstore.peer.v1.HeatReport;
import io.ringstore.peer.v1.HeatSample;
import io.ringstore.peer.v1.ReportHeat;
import io.ringstore.routing.Sampler.Sample;
import io.ringstore.routing.time.Loop;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** This node's last minute of requests, gathered from its loops. The control loop owns it. */
public final class RecentTraffic {
  static final int KEPT_SECONDS = 60;

  private static final long PERIOD_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final int SAMPLES_A_PERIOD = 512;

  /** What one loop has coordinated, and how much it has served as a replica, since it was asked. */
  public record Reading(List<Sample> coordinated, long served) {}

  /** A loop that takes requests. */
  public interface Source {
    CompletableFuture<Reading> read();
  }

  private record Period(long nanos, Reading reading) {}

  private record Subject(Key partition, HeatSample.Kind kind) {}

  private final Loop loop;
  private final List<? extends Source> sources;

  /** The latest first. */
  private final ArrayDeque<Period> periods = new ArrayDeque<>();

  private long keptNanos;
  private long lastReadNanos;
  private CompletableFuture<?> reading = completedFuture(true);

  public RecentTraffic(Loop loop, List<? extends Source> sources) {
    this.loop = loop;
    this.sources = sources;
  }

  public void start() {
    lastReadNanos = loop.nanoTime();
    new Routine(loop, () -> PERIOD_NANOS, this::refresh).start();
  }

  public CompletableFuture<HeatReport> report(ReportHeat request) {
    return refresh().thenApply(done -> sumUp(request));
  }

  /** Ends the period, unless it has only just begun. */
  private CompletableFuture<?> refresh() {
    long nanos = loop.nanoTime() - lastReadNanos;
    if (nanos >= PERIOD_NANOS / 4 && reading.isDone()) {
      lastReadNanos += nanos;
      List<CompletableFuture<Reading>> readings = sources.stream().map(Source::read).toList();
      reading = Futures.allAsList(readings).thenAcceptAsync(all -> add(nanos, all), loop);
    }
    return reading;
  }

  private void add(long nanos, List<Reading> readings) {
    List<Sample> samples = readings.stream().flatMap(each -> each.coordinated.stream()).toList();
    long served = readings.stream().mapToLong(Reading::served).sum();
    periods.addFirst(new Period(nanos, new Reading(thin(samples, SAMPLES_A_PERIOD), served)));
    keptNanos += nanos;
    while (keptNanos - periods.getLast().nanos >= TimeUnit.SECONDS.toNanos(KEPT_SECONDS)) {
      keptNanos -= periods.removeLast().nanos;
    }
  }

  private HeatReport sumUp(ReportHeat request) {
    Map<Subject, Double> requests = new LinkedHashMap<>();
    double seconds = 0;
    long served = 0;
    for (Iterator<Period> all = periods.iterator();
        all.hasNext() && seconds < request.getSeconds(); ) {
      Period period = all.next();
      seconds += period.nanos / 1e9;
      served += period.reading.served;
      for (Sample sample : period.reading.coordinated) {
        requests.merge(
            new Subject(sample.partition(), sample.kind()), sample.requests(), Double::sum);
      }
    }
    List<Sample> samples = new ArrayList<>();
    requests.forEach(
        (subject, count) -> samples.add(new Sample(subject.partition, subject.kind, count)));
    HeatReport.Builder report =
        HeatReport.newBuilder().setServedPerSecond(served == 0 ? 0 : served / seconds);
    for (Sample sample : thin(samples, request.getSamples())) {
      report
          .addSamplesBuilder()
          .setPartition(sample.partition().toByteString())
          .setKind(sample.kind())
          .setPerSecond(sample.requests() / seconds);
    }
    return report.build();
  }

  /** At most so many samples for the same requests. Each is kept in proportion to its weight. */
  private static List<Sample> thin(List<Sample> samples, int most) {
    if (samples.size() <= most) {
      return samples;
    }
    double step = samples.stream().mapToDouble(Sample::requests).sum() / most;
    List<Sample> kept = new ArrayList<>();
    double carried = step / 2;
    for (Sample sample : samples) {
      carried += sample.requests();
      double taken = Math.floor(carried / step) * step;
      if (taken > 0) {
        kept.add(new Sample(sample.partition(), sample.kind(), taken));
        carried -= taken;
      }
    }
    return kept;
  }
}
