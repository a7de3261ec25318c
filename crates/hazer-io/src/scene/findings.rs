//! Runs the checks over a loaded scene, and points their findings at its lines.

use hazer::check::check;

use super::SceneFile;
use crate::Diagnostic;

impl SceneFile {
    /// What would look wrong or cost too much, each as a warning that starts with its stable name.
    pub fn findings(&self) -> Vec<Diagnostic> {
        let mut scales = vec![0.0_f32; self.effects.len()];
        for ((effect, _), source) in self.scene.objects.iter().zip(&self.objects) {
            scales[*effect] = scales[*effect].max(source.settings.scale.abs().max_element());
        }
        let mut findings = Vec::new();
        for ((effect, source), scale) in self.scene.effects.iter().zip(&self.effects).zip(scales) {
            for (part, (name, material_place)) in effect.parts.iter().zip(&source.parts) {
                for finding in check(&part.material, &part.mesh, scale) {
                    let mesh = source.mesh.as_ref().filter(|_| finding.fault.is_in_mesh());
                    let (subject, place) =
                        mesh.map_or((String::new(), material_place), |(mesh, place)| (format!(" on {mesh}"), place));
                    let message = format!(
                        "[{}] material `{name}`{subject}: {}. Fix: {}",
                        finding.fault.name(),
                        finding.problem,
                        finding.fix
                    );
                    findings.push(Diagnostic::warning(message).at(place.clone()));
                }
            }
        }
        // One material on many meshes has its own faults once.
        let mut seen = std::collections::HashSet::new();
        findings.retain(|finding| seen.insert(finding.to_string()));
        findings
    }
}
