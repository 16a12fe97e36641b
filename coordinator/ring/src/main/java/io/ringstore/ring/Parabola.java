package io.ringstore.ring;

/** How the cost changes when one token slides by x: {@code constant + slope x + curvature x²}. */
final class Parabola {
  private double constant;
  private double slope;
  private double curvature;

  /** Adds the change in {@code weight * amount²} when the amount grows by {@code change}. */
  void addStep(double weight, double amount, double change) {
    constant += weight * change * (2 * amount + change);
  }

  /** Adds the change in {@code weight * amount²} when the amount grows by x. */
  void addGrowing(double weight, double amount) {
    slope += 2 * weight * amount;
    curvature += weight;
  }

  /** Adds the change in {@code weight * amount²} when the amount shrinks by x. */
  void addShrinking(double weight, double amount) {
    addGrowing(weight, -amount);
  }

  double at(double x) {
    return constant + x * (slope + x * curvature);
  }

  /** The x of least cost, or 0 if x makes no difference. */
  double lowestPoint() {
    return curvature == 0 ? 0 : -slope / (2 * curvature);
  }
}
