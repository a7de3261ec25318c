//! Reduces time to phases in 64 bits, so that the GPU never sees a growing clock.

/// How many cycles a material may run at once.
pub(crate) const CLOCKS: usize = 8;

/// One steady cycle, such as a scroll or a blink.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock {
    /// Cycles per second.
    rate: f64,
    /// Cycles added so that past changes of rate caused no jump.
    rebase: f64,
    /// The rate that turns delays into cycles. It outlives a change of rate, which would
    /// otherwise make every delayed lamp jump.
    delay_rate: f64,
}

/// A clock at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Phase {
    /// The position in the cycle, in 0..1.
    pub cycles: f32,
    /// Cycles per second of delay.
    pub delay_rate: f32,
}

impl Clock {
    pub fn new(rate: f64) -> Self {
        Self { rate, rebase: 0.0, delay_rate: rate }
    }

    pub fn at(&self, seconds: f64) -> Phase {
        Phase { cycles: self.cycles(seconds) as f32, delay_rate: self.delay_rate as f32 }
    }

    /// Changes the rate at `seconds`, and leaves the phase there as it was.
    pub fn set_rate(&mut self, rate: f64, seconds: f64) {
        if rate != self.rate {
            self.rebase = (self.cycles(seconds) - (rate * seconds).rem_euclid(1.0)).rem_euclid(1.0);
            self.rate = rate;
            if self.delay_rate == 0.0 {
                self.delay_rate = rate;
            }
        }
    }

    fn cycles(&self, seconds: f64) -> f64 {
        ((self.rate * seconds).rem_euclid(1.0) + self.rebase).fract()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_month_keeps_its_precision() {
        let cycles = Clock::new(0.1234).at(2_592_000.5).cycles;
        assert!((cycles - 0.8617).abs() < 1e-6, "{cycles}");
    }

    #[test]
    fn a_new_rate_continues_from_the_same_phase() {
        let mut clock = Clock::new(0.3);
        clock.set_rate(-2.0, 1001.0);
        assert!((clock.at(1001.0).cycles - 0.3).abs() < 1e-6);
        assert!((clock.at(1001.1).cycles - 0.1).abs() < 1e-6);
    }
}
