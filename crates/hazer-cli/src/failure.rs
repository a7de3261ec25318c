//! Why a command stopped, and the exit status that says so.

use std::process::ExitCode;

use hazer_io::Diagnostic;

pub enum Failure {
    /// A problem in the user's files or machine.
    Problem(Diagnostic),
    /// Flags that do not go together.
    WrongCall(String),
}

impl Failure {
    pub fn report(self) -> ExitCode {
        let (diagnostic, status) = match self {
            Self::Problem(diagnostic) => (diagnostic, 1),
            Self::WrongCall(message) => (Diagnostic::error(message), 2),
        };
        eprintln!("{}", diagnostic.report());
        ExitCode::from(status)
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Problem(diagnostic)
    }
}

impl From<hazer_studio::GpuError> for Failure {
    fn from(error: hazer_studio::GpuError) -> Self {
        Self::Problem(Diagnostic::error(error.to_string()))
    }
}
