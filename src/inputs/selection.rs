//! The part of a deployment that a run renders.

/// An absent field selects everything.
#[derive(Clone, Default)]
pub struct Selection {
    pub group: Option<String>,
    pub index: Option<usize>,
    pub job: Option<String>,
    /// Only these templates need to succeed.
    pub destinations: Option<Vec<String>>,
}

impl Selection {
    pub fn is_everything(&self) -> bool {
        self.group.is_none() && self.job.is_none() && self.destinations.is_none()
    }

    pub fn has_instance(&self, group: &str, index: usize) -> bool {
        self.group.as_ref().is_none_or(|wanted| wanted == group)
            && self.index.is_none_or(|wanted| wanted == index)
    }

    pub fn has_job(&self, name: &str) -> bool {
        self.job.as_ref().is_none_or(|wanted| wanted == name)
    }

    pub fn has_destination(&self, destination: &str) -> bool {
        self.destinations
            .as_ref()
            .is_none_or(|wanted| wanted.iter().any(|wanted| wanted == destination))
    }
}
